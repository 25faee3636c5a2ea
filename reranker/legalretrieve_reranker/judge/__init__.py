"""The pair judge and the finders around it. They decide what is quoted, and never a score."""
