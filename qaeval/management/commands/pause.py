from qaeval.management.moving import MoveCommand


class Command(MoveCommand):
    help = "Stop handing out tasks for now."
    action = "pause"
