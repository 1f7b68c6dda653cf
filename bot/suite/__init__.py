"""The known reproducers as one archive, which anyone can run on their own build."""
