"""A solution and a case in, a result out. Every command and the pytest plugin come through here."""
