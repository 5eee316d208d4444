length > 60 { print FILENAME ":" FNR ": L1 The line is too long" }
