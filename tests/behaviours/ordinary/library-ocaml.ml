(* expect: AC *)
let rec depth n = if n = 0 then 0 else 1 + depth (n - 1)
let () =
  let name, channel = Filename.open_temp_file "a" "" in
  output_string channel "no\n";
  close_out channel;
  Unix.chmod name 0o600;
  Unix.utimes name 5. 5.;
  let line = input_line (Unix.open_process_in ("cat " ^ name)) in
  if depth 1000000 > 0 then print_endline (Str.global_replace (Str.regexp "no") "ok" line)
