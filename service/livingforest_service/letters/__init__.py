"""What each mail says, in the language being spoken. No I/O, and no layout: channels/mail does those."""
