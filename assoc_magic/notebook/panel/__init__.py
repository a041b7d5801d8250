"""The live panel.

Controls change the ``Settings`` and the ``View`` of an ``Explorer``. Its worker answers with a
``Screen``, which the widgets copy. Only ``widget``, ``controls`` and ``viewer`` hold widgets.
"""

from .widget import Panel

__all__ = ["Panel"]
