-- expect: MLE
-- manifest: memory_limit = 128
import qualified Data.Set as Set

main :: IO ()
main = putStrLn (if Set.size (Set.fromList [1 .. 10000000 :: Int]) > 0 then "ok" else "")
