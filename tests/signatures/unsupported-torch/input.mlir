func.func @squeeze(%x: !torch.vtensor<[1,4],f32>, %dim: !torch.int) -> !torch.vtensor<[4],f32> {
  %0 = torch.aten.squeeze.dim %x, %dim : !torch.vtensor<[1,4],f32>, !torch.int -> !torch.vtensor<[4],f32>
  return %0 : !torch.vtensor<[4],f32>
}
