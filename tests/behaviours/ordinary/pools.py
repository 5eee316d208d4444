# expect: AC
# under landlock: sandbox refused your program shared memory
# under account: sandbox refused your program a named socket
import concurrent.futures, multiprocessing

if __name__ == "__main__":
    for method in "fork", "spawn", "forkserver":
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert pool.map(abs, [-1, -2]) == [1, 2]
    with concurrent.futures.ProcessPoolExecutor(2) as pool:
        print(*pool.map(str.lower, ["OK"]))
