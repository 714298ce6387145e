"""What people look at: tables, pictures and HTML pages."""
