"""Rail and wheel cross-sections: the catalogue, users' files, and a rail's place in the track."""

from railwear.profiles.catalogue import RAILS, WHEELS
from railwear.profiles.export import write_profile
from railwear.profiles.files import load_profile, load_rails, source_file
from railwear.profiles.formats import is_profile_file
from railwear.profiles.laying import lay_at, lay_rail
from railwear.profiles.measured import RegisteredRail, register_rail
from railwear.profiles.profile import Kind, Profile
from railwear.profiles.source import ProfileFile, ProfileSource
from railwear.profiles.worn import plain_wear

__all__ = [
    "RAILS",
    "WHEELS",
    "Kind",
    "Profile",
    "ProfileFile",
    "ProfileSource",
    "RegisteredRail",
    "is_profile_file",
    "lay_at",
    "lay_rail",
    "load_profile",
    "load_rails",
    "plain_wear",
    "register_rail",
    "source_file",
    "write_profile",
]
