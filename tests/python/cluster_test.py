"""Spark, S3 and Airflow. `./run recipes` has the environment for these."""

import contextlib
import os
import socket
import subprocess
import sys
import threading
import time
import unittest
from pathlib import Path

import ehsx
import ehsx.spark
import package_test
import pyarrow
import pyarrow.parquet
from package import PackageTest, run_snippet
from pyspark.sql import SparkSession, functions


class Spark(PackageTest):
    store = "postgresql://"

    def test_two_executors_read_one_snapshot_beside_a_writer(self):
        self.enterContext(contextlib.chdir(self.folder))
        os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
        os.environ["SPARK_SCALA_VERSION"] = "2.13"  # its workers look for it in a build otherwise
        builder = SparkSession.builder.master("local-cluster[2,1,1024]")
        spark = self.enterContext(builder.config("spark.ui.enabled", False).getOrCreate())
        names = run_snippet("Spark")
        self.assertGreater(pyarrow.parquet.read_table("ds03").num_rows, 300)

        stop = threading.Event()

        def write():
            for seed in range(1, 100_000):
                self.plant.run("generate", changes=5, seed=seed)
                if stop.wait(1):
                    return

        writer = threading.Thread(target=write)
        with ehsx.Snapshot(self.plant.folder) as snapshot:
            writer.start()
            self.addCleanup(writer.join)
            self.addCleanup(stop.set)
            reader = spark.read.format("ehsx").options(**ehsx.spark.options(spark, snapshot))
            for source in "DS03", "DS11":
                frame = reader.option("partitions", 5).load(source)
                got = frame.withColumn("part", functions.spark_partition_id()).toArrow()
                expected = pyarrow.table(snapshot.extract(source))
                self.assertEqual(got.drop_columns("part").to_pylist(), expected.to_pylist())
                parts = set(zip(got["root_key"].to_pylist(), got["part"].to_pylist()))
                self.assertEqual(len(parts), len(set(got["root_key"].to_pylist())))
                self.assertEqual(len({part for _, part in parts}), 5)
        executors = spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size()
        self.assertEqual(executors, 3, "two, and the driver")
        with ehsx.Snapshot(self.plant.folder) as snapshot:
            reader = spark.read.format("ehsx").options(**ehsx.spark.options(spark, snapshot))
            delta = reader.option("since", names["position"]).load("DS03").toArrow().to_pylist()
            expected = pyarrow.table(snapshot.extract("DS03", since=names["position"]))
            self.assertEqual(delta, expected.to_pylist())
            self.assertTrue(delta)


class Airflow(PackageTest):
    def test_the_manual(self):
        self.enterContext(contextlib.chdir(self.folder))
        os.environ["AIRFLOW_HOME"] = str(self.folder)
        names = run_snippet("Airflow")
        self.assertEqual(names["safety"]().task_ids, ["deliver"])
        self.assertEqual(names["deliver"].function()["DS01"], 300)


class DeltaLakeOnS3(package_test.DeltaLake):
    """On a throwaway MinIO."""

    def setUp(self):
        super().setUp()
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        (self.folder / "s3/bucket").mkdir(parents=True)
        os.environ.update(
            AWS_ENDPOINT_URL=f"http://127.0.0.1:{port}",
            AWS_ACCESS_KEY_ID="made-up",
            AWS_SECRET_ACCESS_KEY="made-up-secret",
            AWS_REGION="us-east-1",
            AWS_ALLOW_HTTP="true",
            AWS_EC2_METADATA_DISABLED="true",
            MINIO_ROOT_USER="made-up",
            MINIO_ROOT_PASSWORD="made-up-secret",
            MINIO_BROWSER="off",
            MINIO_UPDATE="off",
        )
        minio = Path(sys.executable).with_name("minio")
        command = [minio, "server", "--quiet", "--address", f"127.0.0.1:{port}", self.folder / "s3"]
        server = self.enterContext(subprocess.Popen(command))
        self.addCleanup(server.kill)
        while server.poll() is None:
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        self.place = "s3://bucket/safety"


if __name__ == "__main__":
    unittest.main()
