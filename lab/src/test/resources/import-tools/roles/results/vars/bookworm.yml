release: twelve
