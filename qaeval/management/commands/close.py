from qaeval.management.moving import MoveCommand


class Command(MoveCommand):
    help = "End a study for good. Tasks in hand can still be submitted."
    action = "close"
