family: deb
