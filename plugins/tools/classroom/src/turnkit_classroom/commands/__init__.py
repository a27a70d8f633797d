"""The plugin's commands: their flags, and what they print.

`engine` imports these modules whenever it starts, so the rest of the plugin is imported only inside
the commands.
"""
