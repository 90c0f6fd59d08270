"""The recommended model: it knows that rows come from labs, and adapts to a new one."""
