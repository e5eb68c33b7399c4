pytest_plugins = ["fixtures.session.plugin"]
