# ProGuard's rules for the agent. It takes out the classes and methods that nothing reaches, as every method of a loaded
# class stays in each node's memory. It changes no code and no name, and stack traces keep their lines.
-dontoptimize
-dontnote
-keep,allowshrinking class ** { *; }
-keeppackagenames
-keepattributes Exceptions,SourceFile,LineNumberTable,InnerClasses,EnclosingMethod,Signature,Record,PermittedSubclasses,RuntimeVisible*Annotations,AnnotationDefault
# Libraries name what they can do without, and call methods whose signature is only known at the call.
-dontwarn !dev.drover.**,**

-keep class dev.drover.agent.** { *; }

# The rest is what is reached by reflection or from C.
-keepclassmembers class ** { <fields>; }
-keepclassmembers enum ** { *** values(); *** valueOf(...); }
-keep class com.sun.jna.* { *; }
-keep class picocli.** { *; }
-keepclassmembers @interface ** { *; }

# Protobuf looks up the accessors of all of a message's fields at once.
-keepclassmembers class * extends com.google.protobuf.GeneratedMessage {
  public *** get*(...);
  public *** has*();
  public static *** newBuilder();
}
-keepclassmembers class * extends com.google.protobuf.GeneratedMessage$Builder {
  public *** get*(...);
  public *** has*();
  public *** set*(...);
  public *** add*(...);
  public *** clear*();
}
-keepclassmembers enum * implements com.google.protobuf.ProtocolMessageEnum { *** getValueDescriptor(); }
-keepclassmembers class com.google.protobuf.ExtensionRegistry { *** getEmptyRegistry(); *** newInstance(); }

# gRPC's services.
-keep class * extends io.grpc.LoadBalancerProvider { <init>(); }
-keep class * extends io.grpc.NameResolverProvider { <init>(); }
-keep class * extends io.grpc.ManagedChannelProvider { <init>(); }
-keep class * extends io.grpc.ServerProvider { <init>(); }

# Netty makes channels by their class, asks which methods a handler overrides, and names methods to its leak detector.
-keepclassmembers class **.netty.channel.socket.nio.*Channel { <init>(); }
-keepclassmembers class **.netty.channel.Channel*Handler* { <methods>; }
-keepclassmembers class **.netty.** { *** touch(...); *** toLeakAwareBuffer(...); *** recordLeakNonRefCountingOperation(...); *** acquireFenceFallback(); }
-keep class **.netty.util.ResourceLeakDetector { <init>(...); }
