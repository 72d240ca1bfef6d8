"""The release number, which the build reads too."""

VERSION = "1.0.0"
