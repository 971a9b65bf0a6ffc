"""What Lapse knows of English and Chinese. These modules are tables; docs/rules.md says how to extend them."""
