func.func @kept_indices(%a0: !torch.vtensor<[14],f32>) -> !torch.vtensor<[1,?],si64> attributes {torch.onnx_meta.ir_version = 9 : si64, torch.onnx_meta.opset_version = 21 : si64} {
  %r = torch.operator "onnx.NonZero"(%a0) : (!torch.vtensor<[14],f32>) -> !torch.vtensor<[1,?],si64>
  return %r : !torch.vtensor<[1,?],si64>
}
