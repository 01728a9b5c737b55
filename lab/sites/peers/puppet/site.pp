# The workload of lab/sites/workload.
$apps = Integer[0, 4].map |$number| { "app${number}" }
$sysctls = {
  'net.ipv4.ip_forward'                => 1,
  'net.ipv4.tcp_syncookies'            => 1,
  'net.ipv4.tcp_fin_timeout'           => 30,
  'net.ipv4.tcp_keepalive_time'        => 600,
  'net.ipv4.tcp_keepalive_intvl'       => 30,
  'net.ipv4.tcp_keepalive_probes'      => 5,
  'net.ipv4.conf.all.rp_filter'        => 1,
  'net.ipv4.conf.all.accept_redirects' => 0,
  'net.ipv4.conf.all.send_redirects'   => 0,
  'net.core.somaxconn'                 => 1024,
}

user { $apps: ensure => present, shell => '/bin/bash', managehome => true }

package { ['curl', 'sudo', 'procps', 'iproute2', 'tzdata']: ensure => installed }

# Puppet has no type for sysctls. One command compares all ten live values.
$sysctl_file = '/etc/sysctl.d/zz-workload.conf'
file { $sysctl_file: content => $sysctls.map |$key, $value| { "${key} = ${value}\n" }.join }
-> exec { "/usr/sbin/sysctl --load ${sysctl_file}":
  unless => "/usr/sbin/sysctl ${sysctls.keys.join(' ')} | /usr/bin/cmp --silent - ${sysctl_file}",
}

Integer[0, 9].each |$item| {
  file { "/srv/app${item}": ensure => directory, mode => '0755' }
}

Integer[0, 59].each |$item| {
  file { "/srv/app${$item % 10}/${item}.conf":
    content => epp('/etc/puppet/app.conf.epp', { 'item' => $item, 'workers' => 4 }),
    mode    => '0644',
  }
}

# The provider reloads systemd when a unit's file has changed.
$apps.each |$app| {
  file { "/etc/systemd/system/${app}.service":
    content => @("UNIT"),
      [Service]
      User=${app}
      ExecStart=/bin/sleep infinity
      [Install]
      WantedBy=multi-user.target
      | UNIT
  }
  ~> service { $app: ensure => running, enable => true, require => User[$app] }
}
