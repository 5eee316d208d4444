-- expect: AC
import Control.Concurrent
import Control.Monad (when)
import qualified Data.Map as Map
import System.Directory
import System.Process

main :: IO ()
main = do
  writeFile "a" "ok"
  copyFileWithMetadata "a" "b"
  box <- newEmptyMVar
  _ <- forkIO (readProcess "cat" ["b"] "" >>= putMVar box)
  let total = foldr (+) 0 (Map.keys (Map.fromList (zip [1 .. 300000 :: Integer] (repeat ()))))
  when (total > 0) (takeMVar box >>= putStrLn)
