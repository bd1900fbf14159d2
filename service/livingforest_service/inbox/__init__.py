"""Mail in: replies come to our SMTP listener, to a mailbox or by a provider's post, and are stored for the workers."""
