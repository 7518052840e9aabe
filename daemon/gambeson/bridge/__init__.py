"""The Socket.IO bridge to the Foundry module."""
