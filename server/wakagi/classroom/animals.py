"""The animals that stand for students while their names are hidden."""

from wakagi.i18n import language
from wakagi.messages import Message

# None of these is used as an insult. Changing either list renames the students of every room.
_ANIMALS = (
    Message("Otter"),
    Message("Heron"),
    Message("Fox"),
    Message("Crane"),
    Message("Badger"),
    Message("Owl"),
    Message("Rabbit"),
    Message("Lynx"),
    Message("Seal"),
    Message("Robin"),
    Message("Panda"),
    Message("Dolphin"),
    Message("Koala"),
    Message("Eagle"),
    Message("Tiger"),
    Message("Squirrel"),
    Message("Swan"),
    Message("Zebra"),
    Message("Deer"),
    Message("Falcon"),
    Message("Lion"),
    Message("Beaver"),
    Message("Alpaca"),
    Message("Wolf"),
    Message("Swallow"),
    Message("Cheetah"),
    Message("Turtle"),
    Message("Giraffe"),
    Message("Hedgehog"),
    Message("Pelican"),
    Message("Bear"),
    Message("Kangaroo"),
    Message("Sparrow"),
    Message("Leopard"),
    Message("Reindeer"),
    Message("Flamingo"),
    Message("Orca"),
    Message("Hamster"),
    Message("Peacock"),
    Message("Gazelle"),
    Message("Kingfisher"),
    Message("Raccoon"),
    Message("Pony"),
    Message("Seagull"),
    Message("Jaguar"),
    Message("Firefly"),
    Message("Lark"),
    Message("Dragonfly"),
    Message("Canary"),
    Message("Meerkat"),
)
_KINDS = (
    Message("Forest %(animal)s"),
    Message("River %(animal)s"),
    Message("Mountain %(animal)s"),
    Message("Island %(animal)s"),
    Message("Snow %(animal)s"),
    Message("Moon %(animal)s"),
    Message("Star %(animal)s"),
)


def animal_of(seat: int) -> str:
    """A different name for each seat, from 1. Only a room of over 400 needs numbers."""
    say = language().say
    lap, animal = divmod(seat - 1, len(_ANIMALS))
    repeat, kind = divmod(lap, len(_KINDS) + 1)
    name = say(_ANIMALS[animal])
    if kind:
        name = say(Message(_KINDS[kind - 1].text, animal=name))
    return say(Message("%(animal)s %(number)s", animal=name, number=repeat + 1)) if repeat else name
