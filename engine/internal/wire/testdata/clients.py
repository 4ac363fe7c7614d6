"""Uses hc serve through PyMySQL and SQLAlchemy. The arguments are the port and the password."""

import sys

import pymysql
import sqlalchemy

port, password = int(sys.argv[1]), sys.argv[2]

with pymysql.connect(host="127.0.0.1", port=port, user="hc", password=password, database="hc") as connection:
    with connection.cursor() as cursor:
        cursor.execute("SELECT name, line FROM symbols WHERE name = %s", ("total",))
        print("pymysql", cursor.fetchall())
    connection.commit()
    connection.ping()

try:
    pymysql.connect(host="127.0.0.1", port=port, user="hc", password="wrong")
except pymysql.OperationalError as error:
    print("refused", error.args[0])

engine = sqlalchemy.create_engine(f"mysql+pymysql://hc:{password}@127.0.0.1:{port}/hc")
metadata = sqlalchemy.MetaData()
metadata.reflect(engine, views=True)
for table in metadata.tables.values():
    print("reflected", table.name, ",".join(column.name for column in table.columns))
symbols = metadata.tables["symbols"]
print("comments", symbols.comment, symbols.c.name.comment)
with engine.connect() as session:
    print("sqlalchemy", session.execute(sqlalchemy.select(symbols.c.line).where(symbols.c.name == "total")).all())
