"""The trained summarizers: EXCONSUMM and REFRESH, which share an encoder."""
