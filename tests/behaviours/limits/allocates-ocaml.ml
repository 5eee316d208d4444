(* expect: MLE *)
(* manifest: memory_limit = 128 *)
let () = if Array.length (Array.init 400 (fun _ -> Bytes.make (1 lsl 20) 'x')) > 0 then print_endline "ok"
