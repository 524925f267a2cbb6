"""Reading users' files, and the files that dataome stores."""
