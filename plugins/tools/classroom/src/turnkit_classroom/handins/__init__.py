"""Finds each student's work in a download, and makes it ready to load.

Start at `finding`. The words that these modules share:

- A *download* is the folder or the zip file that holds a class's work.
- A *member* is any file or folder in it, and an *entry* is one at its top level.
- A *layout*, such as Canvas's, is a way of naming the entries after their students.
- A *grouping* is the students that one layout finds in a download, each with their files.
- An *answer* is a file that defines the function which the teacher asked for.
"""
