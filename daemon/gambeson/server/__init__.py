"""The running daemon: the Socket.IO bridge to the Foundry module, and the service around it."""
