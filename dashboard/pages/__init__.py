"""What all pages share: the frame, assets, template filters, the security policy and the live socket."""
