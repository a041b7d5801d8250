"""Mining a Spark DataFrame where it lives.

Spark moves the data, and the kernels in ``mining`` run on its executors. Only the DataFrame API is
used, so everything works over Spark Connect. Modules here import pyspark inside functions alone.
"""
