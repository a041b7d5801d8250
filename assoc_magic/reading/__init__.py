"""Text, files, frames and Python collections to ``Baskets``, in three steps.

``load`` knows formats, and gives a ``Text`` or a ``Table``. ``infer`` weighs what its cells may
mean, and gives a ``ReadSpec`` or a refusal that offers each reading. ``build`` follows the spec.
"""
