# expect: AC
import fcntl, getpass, locale, logging, mimetypes, mmap, os, pathlib, platform, secrets, shelve
import shutil, sqlite3, tarfile, tempfile, uuid, zipfile, zoneinfo

pathlib.Path("d").mkdir()
pathlib.Path("d/a").write_text("ok")
pathlib.Path("d/a").touch()
shutil.copy("d/a", "b")
shutil.copy2("d/a", "c")
shutil.copytree("d", "e")
shutil.unpack_archive(shutil.make_archive("f", "gztar", "d"), "g")
zipfile.ZipFile(shutil.make_archive("f", "zip", "d")).extractall("h")
with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as nameless:
    shutil.move("e", folder)
    fcntl.flock(nameless, fcntl.LOCK_EX)
for mode in "delete", "wal":
    database = sqlite3.connect(mode + ".db")
    database.executescript(f"pragma journal_mode = {mode}; create table t(x); insert into t values (1);")
with shelve.open("shelf") as shelf, open("c", "r+b") as file:
    shelf["word"] = mmap.mmap(file.fileno(), 0).read().decode()
    logging.basicConfig(filename="log")
    getpass.getuser(), pathlib.Path.home(), platform.platform(), uuid.uuid4(), secrets.token_hex()
    zoneinfo.ZoneInfo("Europe/Lisbon"), locale.setlocale(locale.LC_ALL, ""), mimetypes.guess_type("a.txt")
    print(shelf["word"])
