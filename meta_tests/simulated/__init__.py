"""Stand-ins for models and providers. Their replies are never shown as a real model's."""
