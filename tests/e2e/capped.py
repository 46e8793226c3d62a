"""Runs the program under a cap on CPU time and on memory."""

import resource

from harness import SANITIZED, Case


class CappedCase(Case):
    def capped(self, *words, seconds, megabytes=None, code=0):
        """The sanitizers reserve terabytes of address space, so they get no cap on memory."""
        def set_caps():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
            if megabytes and not SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))
        return self.run_program(*words, code=code, preexec_fn=set_caps)
