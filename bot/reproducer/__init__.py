"""What to run: linked files, the pairing of input with command, rebuilding and porting."""
