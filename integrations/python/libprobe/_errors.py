class Error(Exception):
    """Bad input or failed I/O. The message names the file, the field and the way out."""

    __module__ = "libprobe"


class LevelWarning(UserWarning):
    """Something that the level's author should know. The setting "silence" takes its `code`."""

    __module__ = "libprobe"

    def __init__(self, message: str, code: str = "", subject: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.subject = subject
