colour: grey
shape: round
