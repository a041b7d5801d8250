"""The live panel.

Controls change the ``Settings`` and the ``View`` of an ``Explorer``. Its worker answers with a
``Screen``, which the widgets copy. The sliders, counts, tables and pictures are stock widgets.
``panel.js`` adds what those cannot do, and the panel works without it.
"""

from .widget import Panel

__all__ = ["Panel"]
