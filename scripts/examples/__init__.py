"""Makes the example characters and their motion as ordinary files."""
