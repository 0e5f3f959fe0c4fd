"""Amazon Mechanical Turk, through boto3."""
