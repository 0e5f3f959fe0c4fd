from qaeval.management.moving import MoveCommand


class Command(MoveCommand):
    help = "Hand out tasks again after a pause."
    action = "resume"
