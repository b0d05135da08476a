"""The page on which a teacher opens their laptop to the class."""
