"""What the service does. The API, the pages, the inbox and the jobs reach the store only through here."""
