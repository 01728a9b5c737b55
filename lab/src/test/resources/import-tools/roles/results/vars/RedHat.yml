family: rpm
