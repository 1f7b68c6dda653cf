"""What an issue says: its code, commands, links, version and pasted errors. Text in, values out."""
