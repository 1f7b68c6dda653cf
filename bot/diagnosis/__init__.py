"""What compiler output means: root error, fingerprint, signature, component. Text in, values out."""
