"""One confined process."""
